open App

type request = Deposit of int * int | Transfer of { source : int; target : int; amount : int }

let balance id =
  let* { balances; _ } = books in
  match Accounts.find_opt id balances with Some n -> return n | None -> fail (Unknown id)

let adjust id amount =
  let* current = balance id in
  let* () = unless (current + amount >= 0) (fail Overdrawn) in
  modify (fun b -> { b with balances = Accounts.add id (current + amount) b.balances })

let serve = function
  | Deposit (id, amount) -> adjust id amount
  | Transfer { source; target; amount } ->
    let* { fee; limit } = ask in
    let* () = unless (amount <= limit) (fail Over_limit) in
    let* _ = balance target in
    let* () = adjust source (-amount - fee) in
    let* () = adjust target amount in
    modify (fun b -> { b with fees = b.fees + fee })

let serve_all requests =
  let reject _ = modify (fun b -> { b with rejected = b.rejected + 1 }) in
  iter (fun request -> catch (serve request) reject) requests
