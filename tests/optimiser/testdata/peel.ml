(* After its first turn, a loop over rows neither loads them again nor checks its indices. *)
(* has relax: \(v\d+:int\)\n(  v\d+:int = (element|add).*\n)+  setelement nobarrier.*\n  v\d+:int = cmp.ne *)
(* needs: peel *)
let[@inline never] relax (d : int array array) i k n =
  for j = 0 to n - 1 do
    d.(i).(j) <- d.(i).(j) + d.(k).(j)
  done

let () =
  let d = Array.init 3 (fun i -> Array.init 5 (fun j -> i + j)) in
  relax d 1 2 5;
  relax d 1 1 5;
  Array.iter (Array.iter Probe.show) d
