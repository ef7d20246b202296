type value

val run : Ast.t -> value
val to_string : value -> string
