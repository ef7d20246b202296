(* Channels and files, and how they fail. *)
let attempt name f = Printf.printf "%s: %s\n" name (try f (); "done" with e -> Printexc.to_string e)
let folder = Filename.temp_dir "channels" ""
let () = Sys.chdir folder
let text = String.init 200_000 (fun i -> if i mod 70_001 = 5 then '\n' else Char.chr (65 + (i mod 26)))

let () =
  Out_channel.with_open_bin "a" (fun out ->
    output_substring out text 0 131_075;
    String.iter (output_char out) (String.sub text 131_075 66_000);
    output_substring out text 197_075 2925;
    output_binary_int out (-2);
    Printf.printf "written %d\n" (pos_out out);
    seek_out out 1;
    Out_channel.set_buffered out false;
    output_char out 'B';
    Printf.printf "%d %b\n" (out_channel_length out) (Out_channel.is_buffered out));
  In_channel.with_open_bin "a" (fun input ->
    In_channel.input_lines input |> List.iter (fun line -> Printf.printf "%d " (String.length line));
    seek_in input 0;
    assert (String.init 200_000 (fun _ -> input_char input) = text);
    Printf.printf "%d " (input_binary_int input);
    attempt "past the end" (fun () -> ignore (input_char input));
    seek_in input 199_990;
    Printf.printf "%s " (really_input_string input 4);
    let array = Bigarray.Array1.create Char C_layout 4 in
    assert (In_channel.really_input_bigarray input array 1 3 = Some ());
    Out_channel.output_bigarray stdout array 1 3;
    Printf.printf " %d %Ld %b\n" (pos_in input) (In_channel.length input) (In_channel.isatty input));
  print_endline (Digest.to_hex (Digest.file "a"));
  print_endline Digest.BLAKE512.(to_hex (file "a"));
  [ 0; 1; 128; 129 ] |> List.iter (fun n -> print_endline Digest.BLAKE128.(to_hex (substring text 3 n)));
  attempt "short digest" (fun () -> ignore (In_channel.with_open_bin "a" (fun input -> Digest.channel input 300_000)));
  let input = open_in "a" and out = open_out "b" and full = open_out "/dev/full" in
  close_in input; close_out out; close_out out;
  attempt "closed input" (fun () -> ignore (input_line input));
  attempt "closed output" (fun () -> output_char out 'x');
  attempt "closed flush" (fun () -> flush out);
  attempt "full disk" (fun () -> output_string full "x"; close_out full);
  close_out_noerr full;
  attempt "missing" (fun () -> ignore (open_in "missing"));
  attempt "zero in a name" (fun () -> ignore (open_out "a\000b"));
  attempt "exclusive" (fun () -> ignore (open_out_gen [ Open_wronly; Open_creat; Open_excl ] 0o600 "a"));
  attempt "read a folder" (fun () -> ignore (input_char (open_in ".")));
  attempt "rename" (fun () -> Sys.rename "missing" "c");
  Sys.mkdir "inner" 0o700;
  Sys.rename "b" "inner/c";
  attempt "remove a full folder" (fun () -> Sys.rmdir "inner");
  Printf.printf "%b %b %b\n" (Sys.is_directory "inner") (Sys.is_regular_file "inner") (Sys.file_exists "b");
  Sys.readdir "." |> Array.to_list |> List.sort compare |> List.iter print_endline;
  Printf.printf "%d\n%!" (Sys.command "echo from a shell; exit 3");
  Printf.printf "%d\n" (Sys.command "kill -9 $$");

  assert (Sys.command "mkfifo pipe" = 0);
  let reader = open_in_gen [ Open_rdonly; Open_nonblock ] 0 "pipe" in
  let writer = open_out "pipe" and waiting = open_in "pipe" in
  attempt "empty pipe" (fun () -> ignore (input_char reader));
  (* The handler runs in the middle of the read, and supplies what it waits for. *)
  Sys.set_signal Sys.sigusr1 (Signal_handle (fun _ -> output_string writer "from a handler\n"; flush writer));
  assert (Sys.command "(sleep 0.1; kill -USR1 $PPID) &" = 0);
  print_endline (input_line waiting);
  close_in reader; close_in waiting;
  Sys.set_signal Sys.sigpipe Signal_ignore;
  attempt "closed pipe" (fun () -> output_char writer 'x'; flush writer);
  close_out_noerr writer;

  Out_channel.with_open_text "shared" (fun out ->
    let write n () = for _ = 1 to 20_000 do output_string out (String.make 9 (Char.chr (48 + n)) ^ "\n") done in
    List.init 3 (fun n -> Domain.spawn (write n)) |> List.iter Domain.join);
  In_channel.with_open_text "shared" In_channel.input_lines |> List.sort_uniq compare |> List.iter print_endline;
  List.iter Sys.remove [ "a"; "inner/c"; "pipe"; "shared" ];
  List.iter Sys.rmdir [ "inner"; folder ]
