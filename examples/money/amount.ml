type t = int (* cents *)

let zero = 0
let add = ( + )
let neg amount = -amount
let is_zero amount = amount = 0

let digits ~at_most text =
  let length = String.length text in
  0 < length && length <= at_most
  && String.for_all (fun c -> '0' <= c && c <= '9') text

let of_string text =
  let sign, unsigned =
    if String.starts_with ~prefix:"-" text then
      (-1, String.sub text 1 (String.length text - 1))
    else (1, text)
  in
  let make units cents = Ok (sign * ((100 * int_of_string units) + cents)) in
  match String.split_on_char '.' unsigned with
  | [ units ] when digits ~at_most:15 units -> make units 0
  | [ units; cents ] when digits ~at_most:15 units && digits ~at_most:2 cents ->
      make units (int_of_string cents * if String.length cents = 1 then 10 else 1)
  | _ -> Base.Outcome.failf "%S is not an amount" text

let rec grouped n =
  if n < 1000 then string_of_int n
  else Printf.sprintf "%s,%03d" (grouped (n / 1000)) (n mod 1000)

let to_string amount =
  Printf.sprintf "%s%s.%02d"
    (if amount < 0 then "-" else "")
    (grouped (abs amount / 100))
    (abs amount mod 100)
