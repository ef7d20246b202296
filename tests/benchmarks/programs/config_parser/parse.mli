(** Backtracking parser combinators over a string. *)

type 'a t

val return : 'a -> 'a t
val ( >>= ) : 'a t -> ('a -> 'b t) -> 'b t
val ( let* ) : 'a t -> ('a -> 'b t) -> 'b t
val ( >>| ) : 'a t -> ('a -> 'b) -> 'b t
val ( <|> ) : 'a t -> 'a t -> 'a t
val ( *> ) : 'a t -> 'b t -> 'b t
val ( <* ) : 'a t -> 'b t -> 'a t
val satisfy : string -> (char -> bool) -> char t
val char : char -> char t
val keyword : string -> unit t
val take_while : (char -> bool) -> string t
val many : 'a t -> 'a list t
val separated : by:'b t -> 'a t -> 'a list t
val fix : ('a t -> 'a t) -> 'a t
val run : 'a t -> string -> ('a, string) result
