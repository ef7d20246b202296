(* A long chain whose errors are blocks themselves allocates nothing. *)
(* needs: unpack-calls *)
(* words: 0 *)
module Form : sig
  type problem
  type age

  val age : int -> (age, problem) result
  val years : age -> int
  val income : int -> (float, problem) result
  val within : int -> int -> int -> (int, problem) result
  val code : problem -> int
end = struct
  type problem = Missing | Too_low of int | Too_high of { limit : int; found : int }
  type age = int

  let within low high n = if n < low then Error (Too_low n) else if n > high then Error (Too_high { limit = high; found = n }) else Ok n
  let age n = within 18 90 (n mod 100)
  let years age = age
  let income n = if n mod 9 = 0 then Error Missing else Ok (float_of_int (n * 37 mod 5000))
  let code = function Missing -> 1 | Too_low n -> n | Too_high { limit; found } -> found - limit
end

let ( let* ) = Result.bind

let premium id =
  let* age = Form.age id in
  let* income = Form.income id in
  let* children = Form.within 0 5 (id mod 7) in
  let* cars = Form.within 1 3 (id mod 5) in
  let* claims = Form.within 0 9 (id mod 11) in
  let* floor = Form.within 1 12 (id mod 13) in
  let* rooms = Form.within 2 15 (id mod 17) in
  let* score = Form.within 0 99 (Form.years age + claims) in
  Ok (int_of_float (income *. 0.01) + children + cars + floor + rooms + score)

let run n =
  let sum = ref 0 in
  for id = 1 to n do
    match premium id with Ok v -> sum := !sum + v | Error problem -> sum := !sum - Form.code problem
  done;
  !sum

let () = Probe.measure run
