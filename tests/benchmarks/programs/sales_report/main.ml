(* Sales summaries as List pipelines. *)

open Order

let rounds = 2600

let group_by key items =
  List.fold_left
    (fun groups item ->
      let k = key item in
      let members = Option.value (List.assoc_opt k groups) ~default:[] in
      (k, item :: members) :: List.remove_assoc k groups)
    [] items

let report orders week =
  let paid, _ = orders |> List.filter (fun o -> o.week <> week) |> List.partition (fun o -> o.status = Paid) in
  let regions =
    paid |> group_by (fun o -> o.region)
    |> List.map (fun (region, orders) -> (region, orders |> List.map total |> sum))
    |> List.sort (fun (_, a) (_, b) -> Money.compare b a)
  in
  let bulk category =
    paid
    |> List.concat_map (fun o -> o.lines)
    |> List.filter (fun l -> l.category = category && l.quantity > 2)
    |> List.map line_total |> sum
  in
  let mixed = List.filter (fun o -> List.exists (fun l -> l.category = "games") o.lines) paid in
  (List.hd regions, Array.to_list categories |> List.map bulk |> sum, List.length mixed)

let () =
  let rng = Rng.create 5 in
  let orders = List.init 600 (fun _ -> random rng) in
  for round = 1 to rounds do
    let (region, best), bulk, mixed = report orders (round mod 13) in
    if round mod 200 = 0 then
      Printf.printf "%s %s, bulk %s, %d with games\n" region (Money.to_string best) (Money.to_string bulk) mixed
  done
