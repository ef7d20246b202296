(* Reads configuration files with parser combinators. *)

let rounds = 130

let rec sample rng depth =
  let several separator f = String.concat separator (List.init (2 + Rng.int rng 4) f) in
  match if depth = 0 then Rng.int rng 3 else 2 + Rng.int rng 4 with
  | 0 -> string_of_bool (Rng.int rng 2 = 0)
  | 1 -> string_of_int (Rng.int rng 100_000)
  | 2 -> "\"" ^ Rng.word (Rng.int rng 9000) ^ "\""
  | 3 -> "[ " ^ several ", " (fun _ -> sample rng (depth - 1)) ^ " ]"
  | _ -> "{\n  " ^ several ";\n  " (fun i -> Rng.word (40 * i) ^ " = " ^ sample rng (depth - 1)) ^ " }"

let () =
  let rng = Rng.create 3 in
  let files = "{ port = [1, 2 }" :: List.init 100 (fun _ -> sample rng 4) in
  let total = ref 0 and errors = ref [] in
  for _ = 1 to rounds do
    files |> List.iter (fun file ->
        match Config.of_string file with
        | Ok config -> total := !total + Config.weight config
        | Error message -> errors := message :: !errors)
  done;
  Printf.printf "weight %d, %d errors: %s\n" !total (List.length !errors) (List.hd !errors)
