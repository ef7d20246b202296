(* Floats and boxed integers stay unboxed through loops and joins. *)
(* needs: unbox *)
(* words: 0 *)
let run n =
  let x = ref 0. and a = ref 0l and b = ref 1L and c = ref 0n in
  for i = 1 to n do
    x := !x +. if i land 1 = 0 then float_of_int i else !x /. -3.;
    a := Int32.add !a (Int32.of_int (i * i * i));
    b := if i land 3 = 0 then Int64.mul !b 31L else Int64.succ !b;
    c := Nativeint.logxor !c (Nativeint.of_int i)
  done;
  int_of_float !x + Int32.to_int !a + Int64.to_int !b + Nativeint.to_int !c

let () = Probe.measure run
