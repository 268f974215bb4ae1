"""What any pass or analysis may ask of any op. Each dialect registers its answers once."""
