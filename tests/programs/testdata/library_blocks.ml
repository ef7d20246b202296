(* Copies and fills of every small size and overlap, against loops. *)
let check name ok = if not ok then print_endline ("wrong: " ^ name)
let sizes = List.init 70 Fun.id @ [ 255; 256; 257; 2039; 2040; 2047; 2048; 2049; 9000 ]
let char i = Char.chr (i mod 251)

let bytes n from onto =
  let original () = Bytes.init (n + 50) char in
  let moved source i = if i >= onto && i < onto + n then source (i - onto + from) else char i in
  let same = original () and other = original () and filled = original () in
  Bytes.blit same from same onto n;
  check "overlapping blit" (same = Bytes.init (n + 50) (moved char));
  Bytes.blit (original ()) from other onto n;
  check "blit" (other = same);
  Bytes.fill filled onto n '\253';
  check "fill" (filled = Bytes.init (n + 50) (moved (fun _ -> '\253')));
  check "length" (Bytes.length (Bytes.create n) = n)

let arrays element n from onto =
  let original () = Array.init (n + 50) element in
  let same = original () and old = original () in
  let expected = Array.init (n + 50) (fun i -> element (if i >= onto && i < onto + n then i - onto + from else i)) in
  Array.blit same from same onto n;
  check "overlapping array blit" (same = expected);
  Gc.minor ();
  Array.blit (original ()) from old onto n;
  Gc.minor ();
  check "array blit" (old = expected);
  let part = Array.sub (original ()) from n and front = Array.init from element in
  check "sub" (part = Array.init n (fun i -> element (from + i)));
  check "append" (Array.append front part = Array.init (from + n) element);
  check "concat" (Array.concat [ [||]; front; part; [||] ] = Array.init (from + n) element);
  check "copy" (Array.copy part = part);
  Array.fill part 0 n (element 3);
  check "make" (Array.make n (element 3) = part && Array.for_all (( = ) (element 3)) part)

let refuse f = try ignore (Sys.opaque_identity (f ())) with e -> print_endline (Printexc.to_string e)

let () =
  sizes |> List.iter (fun n ->
    [ (0, 0); (0, 1); (1, 0); (3, 20); (41, 2) ] |> List.iter (fun (from, onto) ->
      bytes n from onto;
      arrays Fun.id n from onto;
      (* The reference makes empty float arrays that are unequal to [||]. *)
      if n > 0 then arrays float n from onto;
      arrays Option.some n from onto));
  refuse (fun () -> Bytes.create (-1));
  refuse (fun () -> Bytes.create (Sys.max_string_length + 1));
  refuse (fun () -> Bytes.create Sys.max_string_length);
  refuse (fun () -> Array.make (-1) 0);
  refuse (fun () -> Array.make max_int 0.);
  refuse (fun () -> Array.make Sys.max_array_length 0);
  refuse (fun () -> Array.create_float (-1));
  refuse (fun () -> Float.Array.make (-1) 0.);
  refuse (fun () -> Obj.new_block Obj.custom_tag 1);
  let tag v = print_int (Obj.tag (Obj.repr v)); print_char ' ' in
  tag 1; tag "a"; tag 1.; tag (Array.make 1 1.); tag (Array.make 0 1.); tag 1L; tag succ; tag (Obj.with_tag 7 (Obj.repr (ref 0)));
  let shared = List.init 3 string_of_int in
  Printf.printf "%d\n" (Obj.reachable_words (Obj.repr (shared, shared, Array.make 2 1.)))
