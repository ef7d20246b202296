(* Rankings sorted with polymorphic comparison. *)

open Player

let rounds = 45

let season seed =
  let rng = Rng.create seed in
  let players = List.init 5000 (fun _ -> random rng) in
  let register = List.sort compare players in
  let ranking = Table.sort_by (fun p -> (-.p.rating, p.name)) players in
  let (oldest, _), (youngest, _) = Table.extremes (List.map (fun p -> p.born) players) in
  Printf.printf "%s %s, median %.0f born %d, %d-%d, %d divisions\n" (List.hd register).name
    (List.hd ranking).name
    (Table.median (List.map (fun p -> p.rating) players))
    (Table.median (List.map (fun p -> fst p.born) players))
    oldest youngest
    (Table.distinct (fun p -> (p.country, p.rank)) players)

let () = for seed = 1 to rounds do season seed done
