type item = { description : string; quantity : int; price : float }
type t = { number : int; customer : string; date : int * int * int; items : item list }

let amount item = float_of_int item.quantity *. item.price
let total t = List.fold_left (fun sum item -> sum +. amount item) 0. t.items

let random rng number =
  let item _ =
    let n = Rng.int rng 5000 in
    { description = Rng.word n ^ " & <" ^ Rng.word (n / 7) ^ ">"; quantity = 1 + (n mod 9); price = Rng.float rng 90. }
  in
  let items = List.init (2 + (number mod 5)) item in
  { number; customer = Rng.word number; date = (2024, 1 + (number mod 12), 1 + (number mod 28)); items }
