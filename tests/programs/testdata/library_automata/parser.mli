type token =
  | NUMBER of (
# 2 "parser.mly"
        int
# 6 "parser.mli"
)
  | WORD of (
# 3 "parser.mly"
        string
# 11 "parser.mli"
)
  | PLUS
  | TIMES
  | OPEN
  | CLOSE
  | SEMICOLON
  | EOF

val lines :
  (Lexing.lexbuf  -> token) -> Lexing.lexbuf -> string list
