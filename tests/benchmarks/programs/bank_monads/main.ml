(* Bank transfers in a reader, error and state monad stacked from functors. *)

let rounds = 2000

let request rng =
  let source = Rng.int rng 33 in
  let target = Rng.int rng 33 in
  if Rng.int rng 8 = 0 then Teller.Deposit (source, Rng.int rng 40)
  else Teller.Transfer { source; target; amount = Rng.int rng 500 }

let () =
  let rng = Rng.create 11 in
  let requests = List.init 1000 (fun _ -> request rng) in
  let balances = List.init 32 (fun id -> (id, 1000)) |> List.to_seq |> App.Accounts.of_seq in
  let books = ref { App.balances; fees = 0; rejected = 0 } in
  for day = 1 to rounds do
    books := App.run (Teller.serve_all requests) { fee = 1 + (day mod 3); limit = 450 } !books
  done;
  let held = App.Accounts.fold (fun _ -> ( + )) !books.balances 0 in
  Printf.printf "held %d, fees %d, rejected %d\n" held !books.fees !books.rejected
