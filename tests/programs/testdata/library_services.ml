(* What OCaml 4.14 and 5 added for text, numbers, files and concurrency. *)
let ints name numbers = print_endline (String.concat " " (name :: List.map string_of_int numbers))
let bools name answers = ints name (List.map Bool.to_int answers)
let attempt f = try ignore (f ()) with e -> print_endline (Printexc.to_string e)

let () =
  ints "seeded"
    [ Bool.seeded_hash 3 true; Char.seeded_hash 3 'a'; Int.seeded_hash 3 (-1); Float.seeded_hash 3 0.1; String.seeded_hash 3 "abcde";
      Int32.seeded_hash 3 (-1l); Int64.seeded_hash 3 (-1L); Nativeint.seeded_hash 3 (-1n); Uchar.seeded_hash 3 Uchar.max;
      Int32.hash 5l; Nativeint.hash 5n ];
  Printf.printf "%Lx %Lx\n" (Int64.bits_of_float Float.quiet_nan) (Int64.bits_of_float Float.signaling_nan);
  Random.init 7;
  let draw format f = Printf.printf format (f ()) in
  draw "%ld " Random.bits32; draw "%Ld " Random.bits64; draw "%nd " Random.nativebits;
  draw "%ld " (fun () -> Random.int32_in_range ~min:Int32.min_int ~max:9l);
  draw "%Ld " (fun () -> Random.int64_in_range ~min:(-9L) ~max:Int64.max_int);
  draw "%nd\n" (fun () -> Random.nativeint_in_range ~min:3n ~max:9n);
  let halves = Bigarray.(Array1.of_array float16 c_layout [| 0.1; 65520.; 6e-8 |]) in
  Printf.printf "%h %h %h\n" halves.{0} halves.{1} halves.{2};
  List.iter (fun (module D : Digest.S) -> print_endline D.(to_hex (of_hex (to_hex (substring (String.make 400 'x') 1 257)))))
    Digest.[ (module MD5); (module BLAKE128); (module BLAKE256); (module BLAKE512) ];
  Printf.printf "%d.%d %b\n" Sys.ocaml_release.major Sys.ocaml_release.minor Sys.development_version

let () =
  let camel = Uchar.of_int 0x1f42b in
  List.iter
    (fun (set, get, is_valid) ->
      let b = Bytes.make 4 '\000' in
      let written = set b 0 camel in
      Printf.printf "%d %S %b %b %b\n" written (Bytes.to_string b) (Uchar.utf_decode_uchar (get b 0) = camel) (is_valid b)
        (Uchar.utf_decode_is_valid (get (Bytes.sub b 0 3) 0)))
    Bytes.[ set_utf_8_uchar, get_utf_8_uchar, is_valid_utf_8; set_utf_16be_uchar, get_utf_16be_uchar, is_valid_utf_16be;
            set_utf_16le_uchar, get_utf_16le_uchar, is_valid_utf_16le ];
  ints "widths" [ Uchar.utf_8_byte_length camel; Uchar.utf_16_byte_length Uchar.rep ];
  bools "valid" String.[ is_valid_utf_8 "\xc0\x80"; is_valid_utf_16be "\xd8\x00"; is_valid_utf_16le "\xd8\x00" ];
  bools "scan" [ Scanf.bscanf_opt (Scanf.Scanning.from_string "12") "%d" Fun.id = Some 12; Scanf.sscanf_opt "" "%c" Fun.id = None ];
  let open Format in
  print_substring ~pos:1 ~len:2 "abcd"; print_substring_as ~pos:0 ~len:1 5 "ef";
  fprintf (get_std_formatter ()) "%a %d@." (pp_print_iter ~pp_sep:pp_print_nothing Array.iter pp_print_int) [| 1; 2 |] pp_infinity;
  fprintf (get_str_formatter ()) "kept@?";
  print_endline (Buffer.contents (get_stdbuf ()));
  fprintf (Domain.DLS.get (make_synchronized_formatter (output_substring stdout) ignore)) "synchronized@."

let () =
  let folder = Filename.temp_dir "services" "" in
  let path = Filename.concat folder "file" and chars = Bigarray.(Array1.init char c_layout 3 (fun i -> "xyz".[i])) in
  Out_channel.(with_open_gen [ Open_wronly; Open_creat ] 0o600 path (fun o ->
    set_buffered o false; set_binary_mode o true;
    output_string o "one\n"; output_char o 't'; output_byte o 119; output_bytes o (Bytes.of_string "o\n");
    output_substring o "-three" 1 5; output_bigarray o chars 1 2; seek o 1L; output o (Bytes.of_string "N") 0 1;
    Printf.printf "%Ld %Ld %b %b %b\n" (pos o) (length o) (is_buffered o) (is_binary_mode o) (isatty o)));
  let open In_channel in
  let i = open_bin path and bytes = Bytes.make 4 '.' in
  let first = input_char i in
  let second = input_byte i in
  let line = input_line i in
  bools "input" [ first = Some 'o'; second = Some 78; line = Some "e"; really_input_string i 2 = Some "tw" ];
  ints "bytes" [ input i bytes 0 2 ];
  ints "bigarray" [ input_bigarray i chars 0 2 ];
  ints "place" (List.map Int64.to_int [ pos i; length i ]);
  bools "whole" [ really_input i bytes 0 4 = Some (); isatty i; is_binary_mode i ];
  bools "short" [ really_input_bigarray i chars 0 3 = None ];
  seek i 0L; print_endline (fold_lines (Printf.sprintf "%s|%s") "" i);
  close i; close_noerr i; attempt (fun () -> input_all i);
  print_endline (String.concat "," (with_open_text path input_lines @ [ with_open_bin path input_all ]));
  Sys.remove path; Sys.rmdir folder

let () =
  let key = Domain.DLS.new_key ~split_from_parent:succ (fun () -> 0) and turn = Semaphore.Binary.make false in
  let permits = Semaphore.Counting.make 1 and lock = Mutex.create () and changed = Condition.create () in
  let finished = Atomic.make_contended false in
  Domain.before_first_spawn (fun () -> print_endline "first spawn");
  Domain.DLS.set key 4;
  let child = Domain.spawn (fun () ->
    Domain.at_exit (fun () -> Mutex.protect lock (fun () -> Atomic.set finished true; Condition.broadcast changed));
    Semaphore.Binary.acquire turn; Semaphore.Counting.release permits; Domain.cpu_relax (); Sys.poll_actions ();
    Domain.self (), [ Domain.DLS.get key; Domain.self_index (); Bool.to_int (Domain.is_main_domain ()) ]) in
  Mutex.protect lock (fun () ->
    Semaphore.Binary.release turn;
    while not (Atomic.get finished) do Condition.wait changed lock done);
  let id, seen = Domain.join child in
  ints "domain" (Semaphore.Counting.get_value permits :: seen);
  bools "locks" [ id = Domain.get_id child; Semaphore.Binary.try_acquire turn; Mutex.try_lock lock; Domain.recommended_domain_count () > 0 ];
  attempt (fun () -> Domain.before_first_spawn ignore);
  let witness : int Type.Id.t = Type.Id.make () in
  bools "uid" [ Type.Id.uid witness = Type.Id.uid (Type.Id.make ()) ]

type _ Effect.t += Ask : unit Effect.t

let () =
  let trace = Printexc.get_callstack 0 in
  (try Effect.perform Ask with effect Ask, k ->
    ints "callstack" [ Printexc.raw_backtrace_length (Effect.Deep.get_callstack k 0) ];
    attempt (fun () -> Effect.Deep.discontinue_with_backtrace k Exit trace));
  Effect.Shallow.(discontinue_with_backtrace (fiber ignore) Not_found trace
    { retc = ignore; exnc = (fun e -> attempt (fun () -> raise e)); effc = (fun _ -> None) })
