(* What every generated program uses. The checksum depends on the order of all that is noted. *)

type shape = Dot | Blank | Line of int | Disc of float * int | Pair of shape * shape
type row = { key : int; mutable weight : float; name : string }
type point = { x : float; y : float }
type _ column = Count : int column | Mass : float column | Code : int64 column | Label : string column
type any = Any : 'a column * 'a -> any
type tag = [ `On | `Off | `Count of int | `Mass of float ]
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

let measure_any (Any (column, v)) = measure column (twice column v)
let of_tag : tag -> int = function `Off -> 1 | `On -> 2 | `Count n -> n + 3 | `Mass x -> of_float x
let scaled ?(by = 3) n = by * n

(* Each calls [f] under [frames] frames, which note their return. The second has handlers that most exceptions pass. *)
let rec descend frames f =
  if frames = 0 then f ()
  else
    let outcome = descend (frames - 1) f in
    note frames;
    outcome

let rec descend_guarded frames f =
  try if frames <= 0 then f () else descend 1 (fun () -> descend_guarded (frames - 2) f) with
  | Oops n when n land 1 = 0 -> raise (Oops (n + frames))
  | Division_by_zero as e -> note frames; raise e

type 'a cell = < get : 'a ; set : 'a -> unit ; step : int -> 'a >

class ['a] plain (initial : 'a) =
  object
    val mutable state = initial
    method get = state
    method set v = state <- v
    method step (_ : int) = state
  end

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
