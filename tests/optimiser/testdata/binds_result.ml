(* Nor does a chain over an abstract result type. *)
(* needs: inline imports *)
(* words: 0 *)
module Checked : sig
  type 'a t

  val return : 'a -> 'a t
  val refuse : int -> 'a t
  val ( let* ) : 'a t -> ('a -> 'b t) -> 'b t
  val fold : ok:('a -> 'b) -> refused:(int -> 'b) -> 'a t -> 'b
end = struct
  type 'a t = ('a, int) result

  let return = Result.ok
  let refuse code = Error code
  let ( let* ) = Result.bind
  let fold ~ok ~refused t = Result.fold ~ok ~error:refused t
end

module Parcel = struct
  open Checked

  let weight id = if id mod 19 = 0 then refuse id else return (float_of_int (id mod 40) *. 0.5)
  let zone id = if id mod 23 = 0 then refuse (id + 2) else return (id land 3, id land 4 = 0)

  let postage id =
    let* kilos = weight id in
    let* zone, express = zone id in
    let* rate = if kilos > 18. then refuse zone else return (if express then 3.5 else 2.) in
    return ((kilos *. rate) +. float_of_int zone)
end

let run n =
  let sum = ref 0 in
  for id = 1 to n do sum := !sum + Checked.fold ~ok:int_of_float ~refused:(fun code -> code land 15) (Parcel.postage id) done;
  !sum

let () = Probe.measure run
