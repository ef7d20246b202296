(* Full-text search: Map and Set with string and integer keys. *)

let rounds = 8
let term rng = Rng.word (Rng.int rng (1 + Rng.int rng 1500))

let document rng =
  List.init 50 (fun i -> if i mod 9 = 0 then String.capitalize_ascii (term rng) ^ "," else term rng)
  |> String.concat " "

let session seed =
  let rng = Rng.create seed in
  let index = ref Index.empty in
  for id = 1 to 500 do
    index := Index.add ~id (document rng) !index
  done;
  let hits = ref 0 and suggestions = ref 0 in
  for _ = 1 to 4000 do
    let query = List.init 2 (fun _ -> term rng) in
    List.iter (fun (_, score) -> hits := !hits + score) (Index.search !index query);
    suggestions := !suggestions + List.length (Index.complete !index (List.hd query))
  done;
  Printf.printf "%d words, score %d, %d suggestions\n" (Index.vocabulary !index) !hits !suggestions

let () = for seed = 1 to rounds do session seed done
