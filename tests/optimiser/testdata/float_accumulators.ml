(* The accumulators of a tail-recursive function stay unboxed behind abstract types. *)
(* needs: unbox imports *)
(* words: 0 *)
module Money : sig
  type t

  val of_int : int -> t
  val add : t -> t -> t
  val interest : rate:float -> t -> t
  val exceeds : t -> t -> bool
  val to_int : t -> int
end = struct
  type t = float

  let of_int = float_of_int
  let add = ( +. )
  let interest ~rate t = t *. rate
  let exceeds (a : t) b = a > b
  let to_int = int_of_float
end

module Savings = struct
  let rec grow months balance paid =
    if months = 0 then Money.add balance paid
    else
      let gain = Money.interest ~rate:0.004 balance in
      if Money.exceeds balance (Money.of_int 9000) then grow (months - 1) (Money.of_int 100) (Money.add paid balance)
      else grow (months - 1) (Money.add balance (Money.add gain (Money.of_int (months land 31)))) paid
end

let () = Probe.measure (fun n -> Money.to_int (Savings.grow n (Money.of_int 50) (Money.of_int 0)))
