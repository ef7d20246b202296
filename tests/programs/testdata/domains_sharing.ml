(* env: CARAVAN_GC_STRESS=0 *)
(* env: CARAVAN_GC_STRESS=3000 *)
(* Chains whose links lie in different domains' nurseries, some behind mutually recursive closures, survive whole. *)
type link = End | Link of string * (int -> link)

let chains = Array.init 8 (fun _ -> Atomic.make End)

let extend chain n =
  let rec again () =
    let next = Atomic.get chain in
    let rec even k = if k = 0 then next else odd (k - 1) and odd k = even (k - 1) in
    if not (Atomic.compare_and_set chain next (Link (string_of_int n, Sys.opaque_identity odd))) then again ()
  in
  again ()

let rec total sum = function End -> sum | Link (n, next) -> total (sum + int_of_string n) (next 3)
let work () = for n = 1 to 20_000 do extend chains.(n mod 8) n; ignore (Sys.opaque_identity (Array.make 100 n)) done

let () =
  let others = List.init 2 (fun _ -> Domain.spawn work) in
  work ();
  List.iter Domain.join others;
  print_int (Array.fold_left (fun sum chain -> total sum (Atomic.get chain)) 0 chains)
