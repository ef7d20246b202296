/* The source of parser.ml and parser.mli: run ocamlyacc on it. */
%token <int> NUMBER
%token <string> WORD
%token PLUS TIMES OPEN CLOSE SEMICOLON EOF
%left PLUS
%left TIMES
%start lines
%type <string list> lines
%%
lines: EOF { [] } | line lines { $1 :: $2 };
line:
  | name sum SEMICOLON { Printf.sprintf "%s=%d@%d-%d" $1 $2 (symbol_start ()) (symbol_end ()) }
  | name error SEMICOLON { "error" };
name: { "_" } | WORD { $1 };
sum: NUMBER { $1 } | sum PLUS sum { $1 + $3 } | sum TIMES sum { $1 * $3 } | OPEN sum CLOSE { $2 };
