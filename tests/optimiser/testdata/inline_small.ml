(* Even -Oclassic inlines a small function, behind an abstract type too. *)
(* level: -Oclassic *)
(* needs: inline imports *)
(* lacks f: call|apply *)
module Lib : sig
  type t

  val of_int : int -> t
  val double : t -> int
end = struct
  type t = int

  let of_int n = n + 1
  let double n = 2 * n
end

let f n = Lib.double (Lib.of_int n)
let () = Probe.show (f 1)
