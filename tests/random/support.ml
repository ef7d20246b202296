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

let[@inline never] pause () = note 9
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

(* A token's digest tells whether it is the very block that was digested last, so copying one shows. *)
type token = { serial : int }

let last_token = ref { serial = 0 }

let of_token token =
  let same = token == !last_token in
  last_token := token;
  token.serial + if same then 1000 else 0

type hooks = { mutable before : int -> int; act : int -> int }
type 'a step = Done | Skip of 'a stream | Yield of 'a * 'a stream
and 'a stream = unit -> 'a step

(* The memory that loop nests work on. *)
type cursor = { mutable at : int; mutable mass : float; mutable window : int array; mutable found : int option }
type body = { mutable px : float; mutable py : float }
type ('a, 'b) vector = ('a, 'b, Bigarray.c_layout) Bigarray.Array1.t

type arena = {
  ints : int array;
  more_ints : int array;
  floats : float array;
  more_floats : float array;
  rows : int array array;
  options : int option array;
  bytes : bytes;
  more_bytes : bytes;
  text : string;
  doubles : (float, Bigarray.float64_elt) vector;
  more_doubles : (float, Bigarray.float64_elt) vector;
  singles : (float, Bigarray.float32_elt) vector;
  shorts : (int, Bigarray.int16_signed_elt) vector;
  words : (int32, Bigarray.int32_elt) vector;
  grid : (int, Bigarray.int_elt, Bigarray.fortran_layout) Bigarray.Array2.t;
  cursor : cursor;
  other_cursor : cursor;
  body : body;
}

(* The bits of [shared] say which parts are the same memory as others. *)
let arena shared =
  let open Bigarray in
  let either bit same other = if shared land (1 lsl bit) <> 0 then same else other in
  let vector kind length f = Array1.init kind c_layout length f in
  let ints = Array.init 9 (fun i -> i * 5 mod 7) and floats = Array.init 9 float_of_int in
  let bytes = Bytes.init 16 (fun i -> Char.chr (i * i)) and doubles = vector float64 10 float_of_int in
  let cursor = { at = 1; mass = 0.5; window = ints; found = None } in
  {
    ints;
    more_ints = either 0 ints (Array.init 17 (fun i -> i / 2));
    floats;
    more_floats = either 1 floats (Array.make 12 0.25);
    rows = Array.init 9 (fun i -> either (i land 1) ints (Array.make (12 - i) i));
    options = Array.init 9 (fun i -> if i land 1 = 0 then None else Some i);
    bytes;
    more_bytes = either 2 bytes (Bytes.make 9 '\003');
    text = "caravanserai";
    doubles;
    more_doubles = either 1 (Array1.sub doubles 1 9) (vector float64 8 (fun _ -> 2.));
    singles = vector float32 9 float_of_int;
    shorts = vector int16_signed 9 (fun i -> 4 - i);
    words = vector int32 9 Int32.of_int;
    grid = Array2.init int fortran_layout 9 8 ( + );
    cursor;
    other_cursor = either 2 cursor { cursor with at = 2 };
    body = { px = 1.; py = 2. };
  }

let note_arena m =
  let note_float x = note (of_float x) in
  let each note vector = for i = 0 to Bigarray.Array1.dim vector - 1 do note vector.{i} done in
  Array.iter (Array.iter note) (Array.append m.rows [| m.ints; m.more_ints; m.cursor.window |]);
  Array.iter (Array.iter note_float) [| m.floats; m.more_floats; [| m.cursor.mass; m.body.px; m.body.py |] |];
  Array.iter (fun n -> note (Option.value n ~default:(-1))) (Array.append m.options [| m.cursor.found |]);
  List.iter note [ Hashtbl.hash m.bytes; Hashtbl.hash m.more_bytes; m.cursor.at; m.other_cursor.at ];
  List.iter (each note_float) [ m.doubles; m.more_doubles ];
  each note_float m.singles;
  each note m.shorts;
  each (fun n -> note (Int32.to_int n)) m.words;
  each note (Bigarray.reshape_1 (Bigarray.Genarray.change_layout (Bigarray.genarray_of_array2 m.grid) Bigarray.c_layout) 72)

(* Runs a loop nest with counts, offsets and strides that stay in range, just leave it, and wrap round. *)
let sweep nest salt =
  let cases =
    [ (0, 0, 1); (1, 0, 1); (3, 1, 2); (4, 0, 2); (4, 4, -1); (5, 0, 0); (6, 1, 1); (7, 0, 1); (8, 0, 1); (8, 1, 1); (8, 7, -1);
      (9, 0, 1); (9, -1, 1); (10, 2, 0); (13, 0, 1); (4, 0, 1 lsl 61); (5, 1, 1 lsl 61); (3, 0, min_int); (4, max_int, 1); (-1, min_int, 3) ]
  in
  tick ();
  cases |> List.iteri (fun i (count, offset, stride) ->
    let m = arena (i + salt) in
    note (try nest m count offset stride with Invalid_argument _ -> 1 | Exit -> 2);
    note_arena m);
  !checksum
