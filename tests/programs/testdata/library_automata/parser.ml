type token =
  | NUMBER of (
# 2 "parser.mly"
        int
# 6 "parser.ml"
)
  | WORD of (
# 3 "parser.mly"
        string
# 11 "parser.ml"
)
  | PLUS
  | TIMES
  | OPEN
  | CLOSE
  | SEMICOLON
  | END

open Parsing
let _ = parse_error;;
let yytransl_const = [|
  259 (* PLUS *);
  260 (* TIMES *);
  261 (* OPEN *);
  262 (* CLOSE *);
  263 (* SEMICOLON *);
  264 (* END *);
    0|]

let yytransl_block = [|
  257 (* NUMBER *);
  258 (* WORD *);
    0|]

let yylhs = "\255\255\
\001\000\001\000\002\000\002\000\003\000\003\000\004\000\004\000\
\004\000\004\000\000\000"

let yylen = "\002\000\
\001\000\002\000\003\000\003\000\000\000\001\000\001\000\003\000\
\003\000\003\000\002\000"

let yydefred = "\000\000\
\000\000\000\000\006\000\001\000\011\000\000\000\000\000\002\000\
\000\000\007\000\000\000\000\000\004\000\000\000\000\000\000\000\
\003\000\010\000\000\000\009\000"

let yydgoto = "\002\000\
\005\000\006\000\007\000\012\000"

let yysindex = "\016\000\
\254\254\000\000\000\000\000\000\000\000\254\254\002\255\000\000\
\250\254\000\000\015\255\007\255\000\000\018\255\015\255\015\255\
\000\000\000\000\019\255\000\000"

let yyrindex = "\000\000\
\004\255\000\000\000\000\000\000\000\000\004\255\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\012\255\000\000"

let yygindex = "\000\000\
\019\000\000\000\000\000\253\255"

let yytablesize = 25
let yytable = "\003\000\
\013\000\009\000\010\000\005\000\005\000\004\000\011\000\014\000\
\005\000\015\000\016\000\019\000\020\000\017\000\008\000\010\000\
\001\000\008\000\008\000\011\000\015\000\016\000\016\000\018\000\
\008\000"

let yycheck = "\002\001\
\007\001\000\001\001\001\000\001\001\001\008\001\005\001\011\000\
\005\001\003\001\004\001\015\000\016\000\007\001\003\001\001\001\
\001\000\006\001\007\001\005\001\003\001\004\001\004\001\006\001\
\006\000"

let yynames_const = "\
  PLUS\000\
  TIMES\000\
  OPEN\000\
  CLOSE\000\
  SEMICOLON\000\
  END\000\
  "

let yynames_block = "\
  NUMBER\000\
  WORD\000\
  "

let yyact = [|
  (fun _ -> failwith "parser")
; (fun __caml_parser_env ->
    Obj.repr(
# 10 "parser.mly"
           ( [] )
# 98 "parser.ml"
               : string list))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 1 : 'line) in
    let _2 = (Parsing.peek_val __caml_parser_env 0 : string list) in
    Obj.repr(
# 10 "parser.mly"
                               ( _1 :: _2 )
# 106 "parser.ml"
               : string list))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 2 : 'name) in
    let _2 = (Parsing.peek_val __caml_parser_env 1 : 'sum) in
    Obj.repr(
# 12 "parser.mly"
                       ( Printf.sprintf "%s=%d@%d-%d" _1 _2 (symbol_start ()) (symbol_end ()) )
# 114 "parser.ml"
               : 'line))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 2 : 'name) in
    Obj.repr(
# 13 "parser.mly"
                         ( "error" )
# 121 "parser.ml"
               : 'line))
; (fun __caml_parser_env ->
    Obj.repr(
# 14 "parser.mly"
      ( "_" )
# 127 "parser.ml"
               : 'name))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 0 : string) in
    Obj.repr(
# 14 "parser.mly"
                     ( _1 )
# 134 "parser.ml"
               : 'name))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 0 : int) in
    Obj.repr(
# 15 "parser.mly"
            ( _1 )
# 141 "parser.ml"
               : 'sum))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 2 : 'sum) in
    let _3 = (Parsing.peek_val __caml_parser_env 0 : 'sum) in
    Obj.repr(
# 15 "parser.mly"
                                  ( _1 + _3 )
# 149 "parser.ml"
               : 'sum))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 2 : 'sum) in
    let _3 = (Parsing.peek_val __caml_parser_env 0 : 'sum) in
    Obj.repr(
# 15 "parser.mly"
                                                              ( _1 * _3 )
# 157 "parser.ml"
               : 'sum))
; (fun __caml_parser_env ->
    let _2 = (Parsing.peek_val __caml_parser_env 1 : 'sum) in
    Obj.repr(
# 15 "parser.mly"
                                                                                           ( _2 )
# 164 "parser.ml"
               : 'sum))
(* Entry lines *)
; (fun __caml_parser_env -> raise (Parsing.YYexit (Parsing.peek_val __caml_parser_env 0)))
|]
let yytables =
  { Parsing.actions=yyact;
    Parsing.transl_const=yytransl_const;
    Parsing.transl_block=yytransl_block;
    Parsing.lhs=yylhs;
    Parsing.len=yylen;
    Parsing.defred=yydefred;
    Parsing.dgoto=yydgoto;
    Parsing.sindex=yysindex;
    Parsing.rindex=yyrindex;
    Parsing.gindex=yygindex;
    Parsing.tablesize=yytablesize;
    Parsing.table=yytable;
    Parsing.check=yycheck;
    Parsing.error_function=parse_error;
    Parsing.names_const=yynames_const;
    Parsing.names_block=yynames_block }
let lines (lexfun : Lexing.lexbuf -> token) (lexbuf : Lexing.lexbuf) =
   (Parsing.yyparse yytables 1 lexfun lexbuf : string list)
