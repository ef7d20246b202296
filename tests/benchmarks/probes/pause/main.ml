(* Keeps 1 GB alive while replacing it piece by piece, for several cycles of the
   major collector. The benchmark times the gaps between the dots that it prints. *)

type entry = { id : int; visits : int; note : string }

(* With its slot, an entry takes 72 bytes. *)
let entry id = { id; visits = 0; note = String.make 20 'x' }
let width = 4096
let shelves = Array.init (1024 * 1024 * 1024 / 72 / width) (fun _ -> Array.init width entry)

let () =
  for step = 0 to 3 * Array.length shelves do
    let shelf = shelves.(step * 1237 mod Array.length shelves) in
    Array.iteri (fun i old -> shelf.(i) <- { (entry old.id) with visits = old.visits + 1 }) shelf;
    print_char '.';
    flush stdout
  done
