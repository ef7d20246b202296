let p label x = print_string label; x

let () =
  Printf.printf "%d|%5d|%-5d|%05d|%+d|% d|%x|%#X|%#010x|%#o|%u|%i\n" 1 (-2) 3 (-4) 5 6 (-1) 255 255 8 (-1) min_int;
  Printf.printf "%ld|%Lx|%nd|%08lx\n" (-1l) (-1L) 3n 255l;
  Printf.printf "%f|%.2f|%8.3e|%-8g|%+G|%.0f|%5f|%f\n" 1.5 2.345 1e10 0.1 1e-10 2.5 infinity (-0.);
  Printf.printf "%s|%S|%c|%b|%B|%%|@|%!\n" "a\n" "a\"\n" 'c' true false;
  Printf.printf "%08f|%#d|%.3d|%5s|%C|%F|%*d\n" infinity 1000000 7 "s" '\n' 1. 4 2;
  Printf.fprintf (p "channel " stdout) "<%a %t %s>\n" (p "1" output_string) (p "2" "a") (fun c -> output_char c 't') (p "3" "s");
  print_endline (Printf.sprintf "%a%t%c%d%s" (fun () s -> p "a" s) "x" (fun () -> p "t" "y") 'z' 0 "");
  print_endline (Printf.sprintf "" ^ Printf.sprintf "%d" 42 ^ Printf.sprintf "%!");
  let buffer = Buffer.create 1 in
  Printf.bprintf buffer "[%a,%d%!]" (fun b s -> Printf.bprintf b "%S" s) "in" 1;
  print_endline (Buffer.contents buffer);
  let partial = Printf.printf "late %d %d\n" 1 in
  print_endline "early";
  partial 2;
  Printf.eprintf "error %d\n" 3
