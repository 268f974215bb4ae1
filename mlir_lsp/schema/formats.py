"""Assembly formats, held as JSON trees so that using one needs no grammar.

["literal", text]              a keyword or punctuation; also " ", "" and "\\n" for spacing
["var", name]                  $name
["type", element]              type(...), of a var, ["operands"] or ["results"]
["qualified", element]         qualified(...)
["ref", element]               ref(...), inside custom
["functional-type", inputs, results]
["custom", name, [argument, ...]]       a C++ string argument is ["code", text]
["optional", [element, ...], [else element, ...], anchor]      anchor indexes the first list,
                                                               or the second as -1 - index
["oilist", [[literal, element, ...], ...]]
["struct", [element, ...]]     in types and attributes
["attr-dict"], ["attr-dict-with-keyword"], ["prop-dict"], ["operands"], ["results"], ["regions"],
["successors"], ["params"]
"""
