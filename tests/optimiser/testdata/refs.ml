(* A reference that does not escape is a register, also when it is only inlining that shows it. *)
(* needs: refs imports *)
(* lacks f: alloc|setfield|apply *)
module Lib : sig
  type t

  val create : unit -> t
  val add : t -> int -> unit
  val total : t -> int
end = struct
  type t = int ref

  let create () = ref 0
  let add t n = t := !t + n
  let total t = !t
end

let f n = let sum = Lib.create () in for i = 1 to n do Lib.add sum i done; Lib.total sum
let () = Probe.show (f 10)
