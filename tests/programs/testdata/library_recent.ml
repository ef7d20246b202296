(* What the standard library gained in OCaml 4.14 and 5. *)
let ints name numbers = print_endline (String.concat " " (name :: List.map string_of_int numbers))
let attempt f = try f () with e -> print_endline (Printexc.to_string e)

let () =
  let numbers = Dynarray.init 5 Fun.id and floats = Dynarray.make 3 0.5 in
  for i = 5 to 999 do Dynarray.add_last numbers i; Dynarray.add_last floats (float i) done;
  Dynarray.append numbers (Dynarray.filter (fun n -> n mod 300 = 0) numbers);
  Dynarray.blit ~src:numbers ~src_pos:998 ~dst:numbers ~dst_pos:1 ~len:6;
  Dynarray.truncate numbers 8;
  Dynarray.fit_capacity numbers;
  ints "dynarray" (Dynarray.to_list (Marshal.from_string (Marshal.to_string numbers []) 0));
  Printf.printf "%g\n" (Array.fold_left ( +. ) 0. (Dynarray.to_array floats));
  attempt (fun () -> ignore (Dynarray.get numbers 8));
  attempt (fun () -> Dynarray.iter (Dynarray.add_last numbers) numbers)

let () =
  ints "default" (List.init 3 (fun _ -> Random.bits ()));
  Random.init 42;
  let other = Random.split () in
  let copy = Random.State.(of_binary_string (to_binary_string other)) in
  ints "split" (List.map (fun state -> Random.State.full_int state max_int) [ other; copy; other ]);
  ints "range" (List.init 5 (fun _ -> Random.int_in_range ~min:(-5) ~max:5));
  Printf.printf "%h\n" (Random.float 1.);
  let cards = Array.init 10 Fun.id in
  Array.shuffle ~rand:Random.int cards;
  ints "shuffle" (Array.to_list cards)

let () =
  let squares = Seq.memoize (Seq.map (fun n -> n * n) (Seq.ints 0)) in
  ints "seq" Seq.(sorted_merge Int.compare squares (iterate (( * ) 3) 1) |> drop 2 |> take 8 |> List.of_seq);
  ints "groups" Seq.(group ( = ) (List.to_seq [ 1; 1; 2; 3; 3; 3 ]) |> map length |> List.of_seq);
  let once = Seq.once squares in
  attempt (fun () -> ignore (once ()); ignore (once ()));
  ints "list" (List.take 2 (List.drop_while (( > ) 3) [ 1; 2; 3; 4; 5 ]));
  let text = "a\xc3\xa9\xf0\x9f\x90\xab\xff" in
  let decode i =
    if i >= String.length text then None
    else let d = String.get_utf_8_uchar text i in Some (Uchar.to_int (Uchar.utf_decode_uchar d), i + Uchar.utf_decode_length d)
  in
  ints "utf-8" (List.of_seq (Seq.unfold decode 0));
  ints "hashes" [ Int.hash 1; Float.hash 1.; String.hash "a"; Char.hash 'a'; Bool.hash true; Int64.hash 1L; Uchar.hash Uchar.rep ];
  let id : int Type.Id.t = Type.Id.make () in
  Printf.printf "%b\n" (Type.Id.provably_equal id id <> None && Type.Id.provably_equal id (Type.Id.make ()) = None);
  Format.printf "%a@." (Format.pp_print_array ~pp_sep:Format.pp_print_space Format.pp_print_int) [| 1; 2 |];
  Printf.printf "%b\n" (Scanf.sscanf_opt "x" "%d" Fun.id = None)
