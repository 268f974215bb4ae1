"""From ODS records to the plain data that `schema.loading` reads. `convert.convert` is the way in."""
