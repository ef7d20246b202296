(* A call's result does not stand in for an unread field on the path where the call has raised. *)
(* lacks same: alloc *)
(* needs: unpack *)
let[@inline never] key n = if n mod 3 = 0 then raise Exit else string_of_int (n / 2)
let attempt n = try Some (key n) with Exit -> None

let[@inline never] same a b = match (attempt a, attempt b) with Some x, Some y -> x = y | None, _ | _, None -> false

let () = List.iter (fun (a, b) -> Probe.show (Bool.to_int (same a b))) [ (4, 5); (3, 4); (4, 6); (1, 2) ]
