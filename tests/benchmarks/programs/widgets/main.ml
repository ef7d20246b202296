(* Lays out, paints and clicks on a tree of objects. *)

open Widget

let rounds = 200
let clicks = ref 0

let rec form rng depth : widget =
  if depth = 0 then
    match Rng.int rng 3 with
    | 0 -> new label (Rng.word (Rng.int rng 99))
    | 1 -> new button "ok" (fun () -> incr clicks)
    | _ -> new slider
  else
    let children = List.init 4 (fun _ -> form rng (depth - 1)) in
    if depth mod 2 = 0 then new column children else new row children

let () =
  let rng = Rng.create 19 and canvas = new Canvas.t in
  for _ = 1 to rounds do
    let window = form rng 4 in
    for frame = 1 to 100 do
      window#place 0 0;
      let x = Rng.int rng 60 in
      ignore (window#handle (if frame mod 4 = 0 then Key '+' else Click (x, Rng.int rng 30)));
      window#paint canvas
    done
  done;
  Printf.printf "%d clicks, ink %d\n" !clicks canvas#ink
