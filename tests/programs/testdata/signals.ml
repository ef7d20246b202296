(* env: PATH=/usr/bin:/bin *)
(* env: PATH=/usr/bin:/bin CARAVAN_GC_STRESS=1 *)
let send name = ignore (Sys.command ("kill -" ^ name ^ " $PPID"))

let () =
  let received = ref [] in
  let note signal = received := signal :: !received in
  List.iter
    (fun (name, signal) ->
      Sys.set_signal signal (Signal_handle note);
      send name;
      while !received = [] do () done;
      Printf.printf "%s: %b\n" name (!received = [ signal ]);
      received := [])
    [ ("USR1", Sys.sigusr1); ("ALRM", Sys.sigalrm); ("PIPE", Sys.sigpipe); ("URG", Sys.sigurg) ];
  (match Sys.signal Sys.sigusr1 Signal_ignore with
   | Signal_handle previous -> Printf.printf "previous handler returned: %b\n" (previous == note)
   | _ -> ());
  send "USR1";
  Sys.set_signal Sys.sigterm (Signal_handle (fun _ -> raise Sys.Break));
  (try
     send "TERM";
     while true do () done
   with Sys.Break -> print_endline "break");
  List.iter
    (fun signal -> try Sys.set_signal signal Signal_ignore with e -> print_endline (Printexc.to_string e))
    [ Sys.sigkill; 1000 ]
