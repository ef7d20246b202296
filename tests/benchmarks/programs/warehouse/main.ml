(* Stock keeping: hash tables with string and tuple keys. *)

let rounds = 250_000

let () =
  let rng = Rng.create 7 and stock = Stock.create () in
  let skus = Array.init 3000 Sku.of_int and customers = Array.init 800 Rng.word in
  let refused = ref 0 in
  for _ = 1 to rounds do
    let sku = Rng.pick rng skus in
    let amount = 1 + Rng.int rng 6 in
    if Rng.int rng 5 < 2 then begin
      let aisle = Rng.int rng 4 in
      Stock.receive stock sku (aisle, Rng.int rng 3) amount
    end
    else if not (Stock.ship stock ~customer:(Rng.pick rng customers) sku amount) then incr refused
  done;
  Printf.printf "%d refused, %d bins\n" !refused (Stock.occupied_bins stock);
  List.iter (fun (name, n) -> Printf.printf "%s %d\n" name n) (Stock.best_customers stock)
