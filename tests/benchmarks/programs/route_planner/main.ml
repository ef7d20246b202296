(* Shortest paths and flood fill over a grid of arrays. *)

let rounds = 30

let () =
  let rng = Rng.create 2 in
  let terrain = Terrain.generate rng ~size:200 in
  let further worst cost = if cost = max_int then worst else max worst cost in
  for _ = 1 to rounds do
    let x = Rng.int rng 200 in
    let start = (x, Rng.int rng 200) in
    let worst = Array.fold_left (Array.fold_left further) 0 (Search.costs terrain start) in
    Printf.printf "%d places, the furthest costs %d\n" (Search.reachable terrain start) worst
  done
