(* What OCaml 4.14 and 5 added to the containers. *)
let ints name numbers = print_endline (String.concat " " (name :: List.map string_of_int numbers))
let bools name answers = ints name (List.map Bool.to_int answers)
let options name answers = ints name (List.map (Option.value ~default:(-1)) answers)
let attempt f = try ignore (f ()) with e -> print_endline (Printexc.to_string e)
let even n = n mod 2 = 0
let past limit i n = if n > limit then Some (100 * i + n) else None

let () =
  let open Seq in
  let show name s = print_endline (String.concat " " (name :: List.of_seq (map string_of_int (take 9 s)))) in
  let s = init 5 (fun i -> i * i) and pairs s = map (fun (a, b) -> 100 * a + b) s in
  bools "tests" [ is_empty s; for_all even s; exists even s; for_all2 ( <= ) (ints 0) s; exists2 ( > ) (ints 0) s; equal ( = ) s s ];
  options "find" [ find (( < ) 3) s; find_index (( = ) 9) s; find_map (past 1 0) s; find_mapi (past 4) s; Option.map fst (uncons s) ];
  show "folds" (List.to_seq [ fold_lefti (fun a i n -> a + i * n) 0 s; fold_left2 (fun a x y -> a + x * y) 0 s s; compare Int.compare s (ints 0) ]);
  iteri (Printf.printf "%d:%d ") s;
  iter2 (Printf.printf "%d-%d ") s (repeat 7);
  show "cycle" (mapi ( + ) (cycle s));
  show "scan" (scan ( + ) 0 (take_while (( > ) 10) (drop_while (( = ) 0) s)));
  show "zip" (interleave (pairs (zip s (ints 1))) (map2 ( - ) s (forever (Fun.const 1))));
  show "product" (pairs (product (ints 1) (ints 1)));
  show "map_product" (map_product ( * ) s s);
  show "transpose" (concat (transpose (List.to_seq [ s; take 2 (ints 7) ])));
  List.iter (fun (a, b) -> show "halves" (append a b))
    [ unzip (zip s s); split (zip (ints 0) s); partition even s; partition_map (fun n -> if n > 3 then Either.Left n else Right (-n)) s ];
  show "dispenser" (of_dispenser (to_dispenser s))

let () =
  let open Dynarray in
  let a = create () and show name a = ints name (to_list a) in
  append_array a [| 1; 2 |]; append_list a [ 3 ]; append_seq a (Seq.init 2 (( + ) 4)); append_iter a Queue.iter (Queue.of_seq (Seq.return 6));
  set a 0 9;
  let b = copy a in
  remove_last b;
  let last = pop_last b in
  options "last" [ Some last; Some (get_last a); find_last b; pop_last_opt (create ()); Some (length b) ];
  show "map" (mapi ( + ) (map succ (filter_map (past 2 0) a)));
  iteri (Printf.printf "%d:%d ") b;
  ints "folds" [ fold_left ( - ) 0 a; fold_right ( - ) a 0; compare Int.compare a b ];
  bools "tests" [ is_empty a; exists even a; for_all even a; mem 3 a; memq 7 a; equal ( = ) (of_array [| 1 |]) (of_list [ 1 ]) ];
  options "find" [ find_opt even a; find_index even a; find_map (past 9 0) a; find_mapi (past 2) a ];
  List.iter (fun walk -> show "seq" (of_seq (walk b))) [ to_seq; to_seq_reentrant; to_seq_rev; to_seq_rev_reentrant ];
  ensure_capacity a 50; ensure_extra_capacity b 60;
  bools "room" [ capacity a >= 50; capacity b >= 64 ];
  set_capacity a 2; show "cut" a;
  clear a; reset b; ints "emptied" [ length a; capacity a; capacity b ];
  attempt (fun () -> pop_last a)

let () =
  let grid = Array.init_matrix 2 3 (fun i j -> float (10 * i + j)) in
  Array.map_inplace Float.neg grid.(0); Array.mapi_inplace (fun i x -> float i *. x) grid.(1);
  Array.iter (Array.iter (Printf.printf "%g ")) grid;
  options "array" [ Array.find_index even [| 1; 2 |]; Array.find_mapi (past 1) [| 1; 2 |] ];
  let open Float.Array in
  let row = (init_matrix 2 4 (fun i j -> float (i + j))).(1) in
  map_inplace (( *. ) 2.) row; mapi_inplace (fun i x -> x +. float i) row; shuffle ~rand:(fun n -> n / 2) row;
  iter (Printf.printf "%g ") (append row (make_matrix 1 1 0.5).(0));
  options "floats"
    [ Option.map truncate (find_opt (( < ) 6.) row); find_index (( = ) 5.) row;
      find_map (fun x -> past 8 0 (truncate x)) row; find_mapi (fun i x -> past 8 i (truncate x)) row ]

let () =
  let long = List.init 300_000 Fun.id in
  ints "list" (List.drop 299_999 (List.append long [ 1 ] @ List.take_while (( > ) 2) long));
  options "find" [ List.find_index (( = ) 7) long; List.find_mapi (past 3) long; Some (Bool.to_int (List.is_empty long)) ];
  let module M = Map.Make (Int) in
  let module S = Set.Make (Int) in
  ints "map" (List.concat_map snd M.(of_list [ 2, [ 5 ]; 1, [] ] |> add_to_list 2 6 |> add_to_list 0 7 |> to_list));
  ints "set" S.(to_list (of_list [ 3; 1; 3 ]));
  let queue = Queue.of_seq (Seq.init 2 Fun.id) and stack = Stack.of_seq (Seq.init 2 Fun.id) in
  Queue.drop queue; Stack.drop stack;
  ints "drop" [ Queue.peek queue; Stack.top stack; Fun.compose succ abs (-4) ];
  attempt (fun () -> Stack.drop (Stack.create ()));
  let key = ref 1 and bucket = Ephemeron.K1.Bucket.make () in
  Ephemeron.K1.Bucket.add bucket key 8;
  options "ephemerons"
    Ephemeron.[ K1.query (K1.make key 5) key; K2.query (K2.make key key 6) key (ref 1); Kn.query (Kn.make [| key |] 7) [| key |]; K1.Bucket.find bucket key ]
