type t = Circle of int | Square of int
