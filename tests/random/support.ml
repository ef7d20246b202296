(* What every generated program uses. The checksum depends on the order of all that is noted. *)

type shape = Dot | Blank | Line of int | Disc of float * int | Pair of shape * shape
type row = { key : int; mutable weight : float; name : string }
type point = { x : float; y : float }
type _ column = Count : int column | Mass : float column | Code : int64 column | Label : string column
type _ Effect.t += Ask : int -> int Effect.t

exception Oops of int
exception Spent

let checksum = ref 0
let note n = checksum := (!checksum * 31) + n
let fuel = ref 0

let tick () =
  decr fuel;
  if !fuel < 0 then raise Spent

let of_float x = if x <> x then 1 else Int64.to_int (Int64.shift_right (Int64.bits_of_float x) 1)
let of_string s = Hashtbl.hash s

let rec of_shape budget = function
  | Dot -> 1
  | Blank -> 2
  | Line n -> n + 3
  | Disc (r, n) -> of_float r + n
  | Pair (a, b) -> if budget = 0 then 4 else (of_shape (budget - 1) a * 7) + of_shape (budget - 1) b

let measure : type a. a column -> a -> int =
 fun column v ->
  match column with
  | Count -> v + 1
  | Mass -> of_float (v *. 0.5)
  | Code -> Int64.to_int (Int64.mul v 3L)
  | Label -> String.length v

let twice : type a. a column -> a -> a =
 fun column v -> match column with Count -> v * 2 | Mass -> v +. v | Code -> Int64.add v v | Label -> v

let ( let* ) = Option.bind

let guard label run =
  fuel := 300;
  let outcome =
    match run () with
    | n -> n
    | exception Oops n -> n + 1
    | exception Spent -> 2
    | exception (Not_found | Division_by_zero | Invalid_argument _ | Failure _ | CamlinternalLazy.Undefined) -> 3
    | effect Ask n, k -> Effect.Deep.continue k (n + 1)
  in
  print_endline (label ^ " " ^ string_of_int outcome ^ " " ^ string_of_int !checksum)
