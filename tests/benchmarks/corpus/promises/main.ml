(* Lwt serves requests from a pool of connections and logs them through a mailbox. *)

open Lwt.Infix

exception Timed_out

let connections = Lwt_pool.create 4 (fun () -> Lwt.return (ref 0))
let log : int Lwt_mvar.t = Lwt_mvar.create_empty ()
let logged = ref 0

let query key =
  Lwt_pool.use connections (fun uses ->
      incr uses;
      (if !uses mod 5 = 0 then Lwt.pause () else Lwt.return ()) >>= fun () ->
      if key mod 53 = 0 then Lwt.fail Timed_out else Lwt.return (key mod 211))

let serve request =
  Lwt.try_bind
    (fun () -> Lwt_list.map_p query [ request; request + 7; request * 2 ])
    (fun rows -> Lwt_mvar.put log (List.fold_left max 0 rows))
    (fun _ -> Lwt_mvar.put log (-1))

let rec logger () = Lwt_mvar.take log >>= fun n -> logged := !logged + n; logger ()

let () =
  Lwt.async logger;
  for burst = 1 to 500 do
    let requests = Lwt_stream.of_list (List.init 500 (( + ) burst)) |> Lwt_stream.filter (fun n -> n mod 9 > 0) in
    let served = Lwt_stream.iter_n ~max_concurrency:10 serve requests in
    while Lwt.state served = Lwt.Sleep do Lwt.wakeup_paused () done
  done;
  Printf.printf "logged %d\n" !logged
