(* env: GODEBUG=cpu.avx2=on *)
(* env: GODEBUG=cpu.avx2=off,cpu.fma=off *)
(* Comparing, copying and filling at every length and alignment around the widths of the vector loops. *)
let faults = ref 0
let check holds = if not holds then incr faults
let text length = String.init length (fun i -> Char.chr (i * 7 mod 200))

let () =
  for length = 0 to 410 do
    let s = text length in
    check (String.equal s (text length) && String.compare s (text length) = 0);
    List.iter (fun extra -> check (String.compare s (s ^ extra) < 0 && compare (Obj.repr [ s ^ extra ]) (Obj.repr [ s ]) > 0))
      [ "\000"; String.make 9 '\000' ];
    for at = 0 to length - 1 do
      let above = String.mapi (fun i c -> if i = at then '\255' else if i > at && at land 1 = 0 then '\000' else c) s in
      check (s <> above && String.compare s above < 0 && String.compare above (s ^ "longer still") > 0)
    done;
    for start = 0 to 33 do
      let written write expected =
        let target = Bytes.make 450 '.' in
        write target;
        Bytes.iteri (fun i c -> check (c = if i < start || i >= start + length then '.' else expected (i - start))) target
      in
      written (fun target -> Bytes.blit_string s 0 target start length) (String.get s);
      written (fun target -> Bytes.fill target start length 'x') (Fun.const 'x')
    done;
    check (Array.for_all (( = ) length) (Array.make length length))
  done;
  Printf.printf "%d faults\n" !faults
