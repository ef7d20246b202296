[@@@warning "-a"]

let name e = print_endline (Printexc.to_string e)

module Outer = struct
  exception Plain
  module Inner = struct exception Nested of int let x = ref 1 end
  module Make (X : sig end) = struct exception Made end
  module Alias = Inner
  external add : int -> int -> int = "%addint"
  let x = 1
  let x = x + 1
end
include struct exception Included end
module Made = Outer.Make (struct end)
module Again = Outer.Make (struct end)
let () =
  List.iter name [ Outer.Plain; Outer.Alias.Nested 1; Made.Made; Included; (let exception Local in Local) ];
  Printf.printf "%b\n" (Made.Made = Again.Made)

(* The signature reorders fields, makes a value of an external and a module of an alias. *)
module type VIEW = sig val x : int val add : int -> int -> int module Alias : sig val x : int ref end end
module Static : VIEW = Outer
module Identity (X : VIEW) = X
module Dynamic = Identity (Outer)
let () =
  incr Static.Alias.x;
  Printf.printf "%d %d %d\n" (Static.add Static.x 1) (Dynamic.add Dynamic.x 2) !Dynamic.Alias.x

module Pair (A : sig val a : int end) (B : sig val b : int end) = struct let hidden = 0 let sum = A.a + B.b let product = A.a * B.b end
module Narrow : functor (A : sig val z : int val a : int end) (B : sig val b : int end) -> sig val product : int end = Pair
module Half = Narrow (struct let z = 0 let a = 6 end)
module Whole = Half (struct let b = 7 end)
module Fresh () = struct let counter = ref 0 end
module One = Fresh ()
module Two = Fresh ()
let () = incr One.counter; Printf.printf "%d %d\n" Whole.product !Two.counter

module type SHOW = sig type t val value : t val show : t -> string end
let pack (type a) (value : a) show = (module struct type t = a let show = show let value = value end : SHOW)
let () = List.iter (fun (module S : SHOW) -> print_endline (S.show S.value)) [ pack 1 string_of_int; pack 2.5 string_of_float ]

module Lists = struct include List let length l = 1 + length l end
let () =
  let open struct let offset = Lists.length [ 1 ] end in
  let module Local = struct open Lists let total = fold_left ( + ) offset [ 1; 2 ] end in
  Printf.printf "%d\n" Local.total

type _ Effect.t += Ask : int Effect.t | Tell : string -> unit Effect.t
let () =
  let inner () = try Effect.perform (Tell "inner"); Effect.perform Ask with effect Tell s, k -> print_endline s; Effect.Deep.continue k () in
  match inner () + inner () with
  | n -> Printf.printf "%d\n" n
  | exception Exit -> print_endline "exit"
  | effect Ask, k -> Effect.Deep.continue k 21
