(* A chain of option binds allocates nothing. *)
(* needs: inline imports *)
(* words: 0 *)
module Seat : sig
  type t

  val of_ticket : int -> t option
  val neighbour : t -> t option
  val price : t -> int option
end = struct
  type t = { row : int; place : int }

  let of_ticket n = if n mod 17 = 0 then None else Some { row = n / 8; place = n land 7 }
  let neighbour t = if t.place = 7 then None else Some { t with place = t.place + 1 }
  let price t = if t.row mod 13 = 0 then None else Some (40 + t.place)
end

let ( let* ) = Option.bind
let ( let+ ) o f = Option.map f o

let pair_price ticket =
  let* seat = Seat.of_ticket ticket in
  let* other = Seat.neighbour seat in
  let* first = Seat.price seat in
  let+ second = Seat.price other in
  first + second

let run n =
  let sum = ref 0 in
  for i = 1 to n do sum := !sum + Option.value (pair_price i) ~default:1 done;
  !sum

let () = Probe.measure run
