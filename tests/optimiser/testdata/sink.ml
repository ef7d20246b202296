(* What only a rare branch needs is allocated there. *)
(* needs: sink *)
(* words: 0 *)
module Audit : sig
  type entry

  val entry : account:int -> amount:float -> entry
  val keep : entry -> (unit -> int) -> unit
  val total : unit -> int
end = struct
  type entry = { account : int; amount : float; flags : int list }

  let kept = ref []
  let entry ~account ~amount = { account; amount; flags = [ account land 1 ] }
  let[@inline never] keep entry retry = kept := (entry, retry) :: !kept
  let total () = List.fold_left (fun n (e, retry) -> n + e.account + int_of_float e.amount + retry ()) 0 !kept
end

let[@inline never] pay account cents =
  let entry = Audit.entry ~account ~amount:(float_of_int cents /. 100.) in
  let retry () = account + cents in
  if cents mod 4999 = 0 then Audit.keep entry retry;
  cents land 7

let run n =
  let sum = ref 0 in
  for i = 1 to n do sum := !sum + pay (i land 63) i done;
  !sum + Audit.total ()

let () = Probe.measure run
