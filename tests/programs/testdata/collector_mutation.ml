(* env: CARAVAN_GC_STRESS=0 *)
(* env: CARAVAN_GC_STRESS=300 *)
(* Moves subtrees about while cycles are marking, so that the only pointer to each keeps changing places. *)
type node = { mutable left : node option; mutable right : node option; weight : float; name : string }

let rec build depth =
  if depth = 0 then None
  else Some { left = build (depth - 1); right = build (depth - 1); weight = float depth; name = string_of_int depth }

let rec weigh = function
  | None -> 0.
  | Some node ->
      assert (float_of_string node.name = node.weight);
      node.weight +. weigh node.left +. weigh node.right

let () =
  let random = Random.State.make [| 1 |] in
  let pick array = Random.State.int random (Array.length array) in
  let forest = Array.init 400 (fun _ -> build 4) in
  for step = 1 to 20_000 do
    let i = pick forest and j = pick forest in
    (match (forest.(i), forest.(j)) with
     | Some a, Some b when i <> j ->
         let moved = a.left in
         a.left <- b.right;
         b.right <- moved
     | _ -> ());
    if step mod 5 = 0 then forest.(i) <- build 4;
    if step mod 100 = 0 then begin
      let first = forest.(0) in
      Array.blit forest 1 forest 0 399;
      Array.fill forest 399 1 first
    end
  done;
  Printf.printf "%.0f\n" (Array.fold_left (fun sum tree -> sum +. weigh tree) 0. forest)

(* Only a later member of each closure is kept. *)
let () =
  let parities =
    Array.init 300 (fun i ->
        let name = string_of_int i in
        let rec even n = if n = 0 then "even " ^ name else odd (n - 1)
        and odd n = if n = 0 then "odd " ^ name else even (n - 1) in
        Sys.opaque_identity (if i mod 2 = 0 then odd else even))
  in
  Gc.full_major ();
  Gc.compact ();
  Printf.printf "%s, %s\n" (parities.(298) 4) (parities.(299) 4)

let () =
  let before = Gc.minor_words () in
  for i = 1 to 5000 do ignore (Sys.opaque_identity (i, i)) done;
  Printf.printf "%.0f words\n" (Gc.minor_words () -. before)
