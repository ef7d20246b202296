(* Which comes first, a function or its arguments. *)
exception E
let p s = print_string s
let t name f = p name; p ": "; (try ignore (f ()) with _ -> p "!"); print_newline ()
let[@inline never] g a b = p "g"; a + b
let[@inline never] h a = p "h"; fun b -> a + b
let hi a = p "hi"; fun b -> a + b
type r = { mutable f : int -> int }
let () =
  t "raise" (fun () -> (raise E) (p "a"));
  t "raise2" (fun () -> raise (p "e"; E) (p "a") (p "b"));
  t "failwith" (fun () -> (failwith (p "e"; "x")) (p "a"));
  t "assert" (fun () -> (assert false) (p "a"));
  t "seq known" (fun () -> (p "f"; g) (p "a"; 1) (p "b"; 2));
  t "seq unknown" (fun () -> (p "f"; Sys.opaque_identity g) (p "a"; 1) (p "b"; 2));
  t "seq unknown1" (fun () -> (p "f"; Sys.opaque_identity succ) (p "a"; 1));
  t "seq partial" (fun () -> (p "f"; g) (p "a"; 1));
  t "seq fun" (fun () -> (p "f"; fun x -> x) (p "a"; 1));
  t "if" (fun () -> (if (p "c"; Sys.opaque_identity true) then succ else pred) (p "a"; 1));
  t "if2" (fun () -> (if (p "c"; Sys.opaque_identity true) then g else (+)) (p "a"; 1) (p "b"; 1));
  t "over" (fun () -> h (p "a"; 1) (p "b"; 2));
  t "over2" (fun () -> (h (p "a"; 1)) (p "b"; 2));
  t "over3" (fun () -> (hi (p "a"; 1)) (p "b"; 2));
  t "magic" (fun () -> (Obj.magic (p "f"; succ) : int -> int) (p "a"; 1));
  t "magic2" (fun () -> (Obj.magic (p "f"; Sys.opaque_identity succ)) (p "a"; 1));
  t "fst" (fun () -> fst (p "f"; Sys.opaque_identity (succ, 1)) (p "a"; 1));
  t "deref" (fun () -> let r = Sys.opaque_identity (ref succ) in print_int (!r (r := pred; 1)));
  t "deref2" (fun () -> let r = Sys.opaque_identity (ref (+)) in print_int (!r (r := (-); 1) 1));
  t "field" (fun () -> let r = Sys.opaque_identity {f=succ} in print_int (r.f (r.f <- pred; 1)));
  t "array" (fun () -> let r = Sys.opaque_identity [|succ|] in r.(p "i"; 1) (p "a"; 1));
  t "lazy" (fun () -> Lazy.force (lazy (p "f"; succ)) (p "a"; 1));
  t "pipe" (fun () -> (p "a"; 1) |> (p "f"; Sys.opaque_identity succ));
  t "pipe2" (fun () -> (p "a"; 1) |> g (p "b"; 1));
  t "pipe3" (fun () -> (p "a"; 1) |> (raise E));
  t "at" (fun () -> (p "f"; Sys.opaque_identity succ) @@ (p "a"; 1));
  t "let" (fun () -> (let k = (p "f"; Sys.opaque_identity 1) in fun x -> x + k) (p "a"; 1));
  t "match" (fun () -> (match (p "f"; Sys.opaque_identity 1) with 0 -> succ | _ -> pred) (p "a"; 1));
  t "try" (fun () -> (try p "f"; succ with _ -> pred) (p "a"; 1))

let labelled ~x ~y = p "l"; x + y
let optional ?(x = 0) y = p "o"; x + y

let () =
  let hide = Sys.opaque_identity in
  t "labels" (fun () -> (p "f"; Sys.opaque_identity labelled) ~y:(p "y"; 1) ~x:(p "x"; 2));
  t "omitted" (fun () -> (p "f"; Sys.opaque_identity labelled) ~y:(p "y"; 1));
  t "omitted known" (fun () -> (p "f"; labelled) ~y:(p "y"; 1));
  t "optional" (fun () -> (p "f"; Sys.opaque_identity optional) (p "a"; 1));
  t "parameter" (fun () -> (hide (fun k -> (p "f"; k) (p "a"; 1))) succ);
  t "local" (fun () -> (let k x = x + 1 in p "f"; k) (p "a"; 1));
  t "library" (fun () -> (p "f"; List.length) (p "a"; []));
  t "primitive" (fun () -> (p "f"; ( + )) (p "a"; 1) (p "b"; 1));
  t "record" (fun () -> (p "r"; Sys.opaque_identity { f = succ }).f (p "a"; 1));
  t "method" (fun () -> (p "o"; object method m x = x + 1 end)#m (p "a"; 1));
  t "variable" (fun () -> print_int (object val mutable k = succ method m = k (k <- pred; 1) end)#m)

let renamed = labelled

let () =
  t "renamed" (fun () -> (p "f"; renamed) ~x:(p "x"; 1) ~y:(p "y"; 2));
  t "piped or" (fun () -> (p "a"; true) |> ( || ) (p "b"; true));
  t "curried and" (fun () -> (( && ) (p "a"; false)) (p "b"; true));
  t "direct and" (fun () -> ( && ) (p "a"; false) (p "b"; true))
