(* Collection operators given a known function are plain loops. *)
(* needs: inline *)
(* lacks lists+: apply|= closure|@Stdlib__List *)
(* lacks arrays+: apply|= closure|@Stdlib__Array *)
let lists k n =
  let total = ref 0 in
  let items = List.init n (fun i -> i * k) |> List.map (fun x -> x + k) |> List.filter (fun x -> x mod 3 <> k) in
  List.iter (fun x -> total := !total + x) items;
  List.fold_left (fun sum x -> sum + (x * k)) !total items

let arrays k n =
  let total = ref 0 in
  let items = Array.init n (fun i -> i * k) |> Array.map (fun x -> x + k) in
  Array.iter (fun x -> total := !total + x) items;
  Array.fold_left (fun sum x -> sum + (x * k)) !total items

let () = Probe.show (lists 2 10 + arrays 3 10)
