"""The kinds of semantic token, by the names that editors' themes know. Start-up needs these, and not the rest."""

KINDS = ("variable", "label", "function", "macro", "type", "namespace", "method", "property", "enumMember", "keyword")
VALUE, BLOCK, SYMBOL, ATTRIBUTE, TYPE, DIALECT, OP, FIELD, CASE, KEYWORD = range(len(KINDS))
