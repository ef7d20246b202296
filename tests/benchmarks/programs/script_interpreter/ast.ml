type operator = Add | Sub | Mul | Mod | Less | Equal

type t =
  | Int of int
  | Var of string
  | Binary of operator * t * t
  | If of t * t * t
  | Let of string * t * t
  | Function of { name : string; params : string list; body : t }
  | Call of t * t list
