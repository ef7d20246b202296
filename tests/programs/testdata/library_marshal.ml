(* The bytes that Marshal writes, and what it makes of bad ones. *)
let hex s = String.concat "" (List.map (fun c -> Printf.sprintf "%02x" (Char.code c)) (List.of_seq (String.to_seq s)))
let attempt f = print_endline (try f () with e -> Printexc.to_string e)

let show ?(flags = []) v =
  attempt (fun () ->
    let data = Marshal.to_string v flags in
    assert (Marshal.to_string (Marshal.from_string data 0) flags = data);
    assert (Marshal.total_size (Bytes.of_string data) 0 = String.length data);
    if String.length data > 100 then Digest.to_hex (Digest.string data) else hex data)

let bigarray kind elements =
  let array = Bigarray.Array1.of_array kind Fortran_layout elements in
  show array;
  let bigger = Bigarray.Array2.init kind C_layout 3 301 (fun i j -> elements.((i + j) mod Array.length elements)) in
  show bigger;
  let part row = Bigarray.Array2.slice_left bigger row in
  Printf.printf "%d %d %d %b\n" (Hashtbl.hash array) (Hashtbl.hash bigger) (compare (part 0) (part 1)) (part 2 = part 2)

let () =
  show [ 0; 63; 64; -1; 127; 128; -129; 32768; (1 lsl 30) - 1; 1 lsl 30; min_int ];
  show (1.5, [| 2.5 |], [||], 1l, -1L, 2n, 0x1_0000_0000n);
  show (Array.init 8 Fun.id, Obj.new_block 16 0, Obj.new_block 200 1);
  show (List.map (fun n -> String.make n 'x') [ 0; 31; 32; 255; 256 ], Array.make 256 0.5);
  let words = Array.init 70000 string_of_int in
  show (words, words.(0), words.(69000), words.(69999), Array.map Int64.of_string words);
  let rec cycle = 1 :: 2 :: cycle in
  show cycle;
  show ~flags:[ No_sharing ] (words.(1), words.(1));
  show ~flags:[ Compat_32 ] max_int;
  let int = lazy (Array.length words) and real = lazy (float (Array.length words)) in
  ignore (Lazy.force int, Lazy.force real);
  show (int, real, Not_found);
  show succ; show stdout; show (Weak.create 1);
  bigarray Float16 [| 0.1; -0.; 65519.; 65520.; 3e-8; 6.1e-5; nan |];
  bigarray Float32 [| 0.1; -0.; nan |];
  bigarray Float64 [| 0.1; -2. |];
  bigarray Complex32 [| Complex.i; Complex.one |];
  bigarray Complex64 [| Complex.i; Complex.one |];
  bigarray Int8_signed [| -1; 200; 3 |];
  bigarray Int16_unsigned [| -1; 2; 3 |];
  bigarray Char [| 'a'; '\255' |];
  bigarray Int32 [| -1l; 2l |];
  bigarray Int64 [| -1L; 2L |];
  bigarray Int [| -1; 2 |];
  bigarray Int [| -1; 1 lsl 30 |];
  bigarray Nativeint [| -1n; 0x4000_0000n |];
  show (List.init 3 (fun _ -> Bigarray.Array1.init Int16_signed C_layout 70000 Fun.id));
  attempt (fun () -> string_of_int (Marshal.to_buffer (Bytes.create 30) 5 21 (1, 2) []));
  attempt (fun () -> Marshal.from_string (String.make 30 'x') 0);
  let data = Marshal.to_string "some text" [] in
  [ 0; 3; 18; 25; 30 ] |> List.iter (fun length ->
    let path = Filename.temp_file "marshal" "" in
    Out_channel.with_open_bin path (fun out -> output_substring out data 0 length);
    attempt (fun () -> In_channel.with_open_bin path input_value);
    Sys.remove path)
