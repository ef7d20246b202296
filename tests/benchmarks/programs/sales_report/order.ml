type status = Paid | Pending | Refunded of string
type line = { category : string; quantity : int; price : Money.t }
type t = { region : string; week : int; status : status; coupon : int option; lines : line list }

let sum amounts = List.fold_left Money.add Money.zero amounts
let line_total line = Money.times line.quantity line.price

let total order =
  let gross = order.lines |> List.map line_total |> sum in
  order.coupon |> Option.fold ~none:gross ~some:(fun off -> Money.percent (100 - off) gross)

let categories = [| "books"; "garden"; "games"; "kitchen"; "tools" |]

let random rng =
  let line _ =
    let category = Rng.pick rng categories in
    let quantity = 1 + Rng.int rng 4 in
    { category; quantity; price = Money.cents (Rng.int rng 9000) }
  in
  let lines = List.init (1 + Rng.int rng 5) line in
  let n = Rng.int rng 100_000 in
  let status = match n mod 11 with 0 -> Pending | 1 -> Refunded "damaged" | _ -> Paid in
  let coupon = if n mod 7 = 0 then Some 15 else None in
  { region = Rng.word (n mod 6); week = n mod 13; status; coupon; lines }
