(* Signatures that reorder, hide and materialise the fields of a module. *)
let show name n = print_endline (name ^ " " ^ string_of_int n)

module Reordered : sig
  val succ : int -> int
  exception Stop of int
  val first : int
end = struct
  let first = 1
  let first = first + 1
  exception Stop of int
  external succ : int -> int = "%succint"
end

let () = try raise (Reordered.Stop (Reordered.succ Reordered.first)) with Reordered.Stop n -> show "reordered" n

module type Pair = sig val a : int val b : int end
module type OnlyB = sig val b : int end

(* The alias has no field in the result, whose own A is hidden too. *)
module Make (X : sig val n : int end) = struct
  let padding = 0
  module A = struct let a = X.n let b = X.n + 1 end
  module B = A
  module Inner = struct module C = B end
end

module Real : sig module B : OnlyB module Inner : sig module C : Pair end end = Make (struct let n = 10 end)

let () = show "alias" Real.B.b; show "nested alias" Real.Inner.C.a

module Wrapped : functor (X : sig val unused : int val n : int end) -> sig module B : OnlyB end = Make
module Applied = Wrapped (struct let n = 20 let unused = 0 end)

let () = show "functor" Applied.B.b

module Survivor = struct
  open struct module Hidden = struct let a = 30 let b = 31 end end
  module Kept = Hidden
  let after = Hidden.a
end

let () = show "hidden target" (Survivor.Kept.b + Survivor.after)

module Shadowing = struct
  include Make (struct let n = 40 end)
  module A = struct let a = 0 end
end

let () = show "shadowed target" (Shadowing.B.b + Shadowing.A.a + Shadowing.Inner.C.a)

module type Lists = sig module L : sig val length : 'a list -> int end end

let packed = (module struct module L = List end : Lists)
let () = let module P = (val packed) in show "packed alias" (P.L.length [ 1; 2; 3 ])

module type WithAlias = module type of struct include Make (struct let n = 0 end) end

module UsesAlias (X : WithAlias) = struct let total = X.B.b + X.Inner.C.a end
module Used = UsesAlias (Make (struct let n = 50 end))

let () = show "alias in a parameter" Used.total

module rec Even : sig module Base : OnlyB val test : int -> bool end = struct
  module Local = struct let a = 0 let b = 60 end
  module Base = Local
  let test n = n = 0 || Odd.test (n - 1)
end
and Odd : sig val test : int -> bool end = struct
  let extra = 1
  let test n = n <> 0 && Even.test (n - extra)
end

let () = show "recursive" (if Even.test 10 then Even.Base.b else 0)
