(* The source of lexer.ml: run ocamllex on it. *)
{ open Parser }
rule token = parse
  | ' '+ | "/*" [^ '*']* "*/" { token lexbuf }
  | ['0'-'9']+ { NUMBER (int_of_string (Lexing.lexeme lexbuf)) }
  | ['a'-'z']+ ('.' ['a'-'z']+)? { WORD (Lexing.lexeme lexbuf) }
  | '+' { PLUS } | '*' { TIMES } | '(' { OPEN } | ')' { CLOSE } | ';' { SEMICOLON }
  | eof { EOF }
and setting = parse
  | (['a'-'z']+ as key) ('=' (['0'-'9']* as value))? (';' | eof) { key, value }
